	.file	"maze.c"
	.option nopic
	.attribute arch, "rv32i2p1_m2p0_f2p2_d2p2_zicsr2p0"
	.attribute unaligned_access, 0
	.attribute stack_align, 16
	.text
	.align	2
	.globl	add
	.type	add, @function
add:
	addi	sp,sp,-32
	add	a0,a0,a2
	add	a1,a1,a3
	addi	sp,sp,32
	jr	ra
	.size	add, .-add
	.align	2
	.globl	is_open
	.type	is_open, @function
is_open:
	li	a4,23
	addi	sp,sp,-16
	bgtu	a0,a4,.L6
	mv	a5,a0
	li	a0,0
	bgtu	a1,a4,.L4
	slli	a4,a5,1
	add	a4,a4,a5
	lui	a5,%hi(.LANCHOR0)
	slli	a4,a4,3
	addi	a5,a5,%lo(.LANCHOR0)
	add	a5,a5,a4
	add	a5,a5,a1
	lbu	a0,0(a5)
	addi	a0,a0,-46
	seqz	a0,a0
.L4:
	addi	sp,sp,16
	jr	ra
.L6:
	li	a0,0
	addi	sp,sp,16
	jr	ra
	.size	is_open, .-is_open
	.section	.rodata.str1.4,"aMS",@progbits,1
	.align	2
.LC0:
	.string	"....#.."
	.text
	.align	2
	.globl	scatter
	.type	scatter, @function
scatter:
	lui	t1,%hi(seed)
	lui	a7,%hi(.LANCHOR0)
	lw	a4,%lo(seed)(t1)
	addi	a7,a7,%lo(.LANCHOR0)
	lui	a1,%hi(.LC0)
	addi	a2,a7,24
	addi	a1,a1,%lo(.LC0)
	addi	a7,a7,600
	li	a6,1499
	li	a0,7
.L10:
	addi	a3,a2,-24
.L11:
	slli	a5,a4,2
	add	a5,a5,a4
	slli	a5,a5,2
	add	a5,a5,a4
	addi	a5,a5,5
	rem	a4,a5,a6
	addi	a3,a3,1
	rem	a5,a4,a0
	add	a5,a1,a5
	lbu	a5,0(a5)
	sb	a5,-1(a3)
	bne	a2,a3,.L11
	addi	a2,a2,24
	bne	a2,a7,.L10
	sw	a4,%lo(seed)(t1)
	ret
	.size	scatter, .-scatter
	.align	2
	.globl	farthest
	.type	farthest, @function
farthest:
	slli	a5,a0,1
	add	a5,a5,a0
	lui	t3,%hi(.LANCHOR0)
	addi	sp,sp,-32
	lui	a7,%hi(queue)
	addi	t3,t3,%lo(.LANCHOR0)
	slli	a5,a5,3
	sw	s0,28(sp)
	sw	s1,24(sp)
	addi	a4,a7,%lo(queue)
	sw	s2,20(sp)
	sw	s3,16(sp)
	add	a5,t3,a5
	add	a5,a5,a1
	sw	a0,0(a4)
	sw	a1,4(a4)
	sw	zero,8(a4)
	lui	s0,%hi(.LANCHOR1)
	li	a4,111
	lui	t4,%hi(.LANCHOR1+32)
	sb	a4,0(a5)
	addi	t6,a7,%lo(queue)
	li	a5,0
	addi	a7,a7,%lo(queue)
	li	a0,1
	li	t0,0
	addi	s0,s0,%lo(.LANCHOR1)
	addi	t4,t4,%lo(.LANCHOR1+32)
	li	a6,23
	li	t2,46
	li	s1,111
.L18:
	lw	t1,0(a7)
	lw	t5,4(a7)
	addi	t0,t0,1
	addi	s2,a5,1
	mv	a2,s0
.L16:
	lw	a4,0(a2)
	add	a4,t1,a4
	slli	a5,a4,1
	add	a5,a5,a4
	slli	a5,a5,3
	add	a5,t3,a5
	bgtu	a4,a6,.L15
	lw	a1,4(a2)
	slli	a3,a0,1
	add	a3,a3,a0
	slli	a3,a3,2
	add	a1,t5,a1
	add	a5,a5,a1
	add	a3,t6,a3
	bgtu	a1,a6,.L15
	lbu	s3,0(a5)
	bne	s3,t2,.L15
	sb	s1,0(a5)
	sw	a4,0(a3)
	sw	a1,4(a3)
	sw	s2,8(a3)
	addi	a0,a0,1
.L15:
	addi	a2,a2,8
	bne	a2,t4,.L16
	addi	a7,a7,12
	ble	a0,t0,.L17
	lw	a5,8(a7)
	j	.L18
.L17:
	addi	a0,a0,-1
	slli	a5,a0,1
	lw	s0,28(sp)
	add	a5,a5,a0
	slli	a5,a5,2
	add	t6,t6,a5
	lw	a0,8(t6)
	lw	s1,24(sp)
	lw	s2,20(sp)
	lw	s3,16(sp)
	addi	sp,sp,32
	jr	ra
	.size	farthest, .-farthest
	.section	.rodata.str1.4
	.align	2
.LC1:
	.string	"%d"
	.align	2
.LC2:
	.string	"%d\n"
	.section	.text.startup,"ax",@progbits
	.align	2
	.globl	main
	.type	main, @function
main:
	addi	sp,sp,-48
	lui	a0,%hi(.LC1)
	addi	a1,sp,4
	addi	a0,a0,%lo(.LC1)
	sw	ra,44(sp)
	sw	s0,40(sp)
	sw	s1,36(sp)
	sw	s2,32(sp)
	sw	s3,28(sp)
	sw	s4,24(sp)
	call	scanf
	lw	a5,4(sp)
	ble	a5,zero,.L24
	li	s2,8192
	li	s1,0
	li	s0,0
	li	s4,24
	li	s3,12
	addi	s2,s2,1815
.L23:
	rem	a5,s1,s4
	sw	s3,12(sp)
	addi	s1,s1,1
	sw	a5,8(sp)
	call	scatter
	lw	a0,8(sp)
	lw	a1,12(sp)
	call	farthest
	lw	a5,4(sp)
	add	s0,a0,s0
	rem	s0,s0,s2
	bgt	a5,s1,.L23
.L22:
	lui	a0,%hi(.LC2)
	mv	a1,s0
	addi	a0,a0,%lo(.LC2)
	call	printf
	lw	ra,44(sp)
	lw	s0,40(sp)
	lw	s1,36(sp)
	lw	s2,32(sp)
	lw	s3,28(sp)
	lw	s4,24(sp)
	li	a0,0
	addi	sp,sp,48
	jr	ra
.L24:
	li	s0,0
	j	.L22
	.size	main, .-main
	.globl	seed
	.globl	queue
	.globl	grid
	.globl	moves
	.section	.rodata
	.align	2
	.set	.LANCHOR1,. + 0
	.type	moves, @object
	.size	moves, 32
moves:
	.word	0
	.word	1
	.word	1
	.word	0
	.word	0
	.word	-1
	.word	-1
	.word	0
	.bss
	.align	2
	.set	.LANCHOR0,. + 0
	.type	grid, @object
	.size	grid, 576
grid:
	.zero	576
	.type	queue, @object
	.size	queue, 6912
queue:
	.zero	6912
	.section	.sdata,"aw"
	.align	2
	.type	seed, @object
	.size	seed, 4
seed:
	.word	3
	.ident	"GCC: (12.2.0-14+deb12u1+11+b2) 12.2.0"
